// The engine of adjutant.html, off the page's thread. It follows wasm-bindgen's script, and is no module.

/* global wasm_bindgen */

/** @type {Promise<Engine>} */
let startedEngine;

/** The engine calls this in long work. @param {number} done @param {number} total */
self.tellProgress = (done, total) => postMessage({ share: done / Math.max(total, 1) });

/** @param {string} packed WebAssembly under zlib, in base64. */
async function startEngine(packed) {
  const letters = atob(packed);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  await wasm_bindgen({ module_or_path: new Response(unpacked, { headers: { 'Content-Type': 'application/wasm' } }) });
  return wasm_bindgen.Engine.start();
}

/** @param {Engine} engine @param {EngineTask} task */
function carryOut(engine, task) {
  if ('rows' in task) {
    engine.forget();
    return { damaged: task.rows.filter(([name, sealed]) => !(typeof name === 'string' && sealed instanceof Uint8Array && engine.load(name, sealed))).length };
  }
  if (task.isAfresh) engine.storeAfresh();
  const reply = engine.answer(task.request);
  const changes = engine.takeChanges().map(row => {
    const change = [row.name, row.sealed];
    row.free();
    return change;
  });
  return { reply, changes, storage: engine.storageName() };
}

/** @param {MessageEvent<{wasm: string} | EngineTask>} message */
onmessage = async ({ data }) => {
  if ('wasm' in data) return void (startedEngine = startEngine(data.wasm));
  try {
    postMessage(carryOut(await startedEngine, data));
  } catch (error) {
    // An engine that stopped halfway must answer nothing more.
    startedEngine = Promise.reject(error);
    postMessage({ failure: String(error) });
  }
};
