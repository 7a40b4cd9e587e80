// What `page/browser/wasm.rs` offers the worker, and what the page asks of the worker.

interface Engine {
  answer(request: string): string;
  storageName(): string | undefined;
  forget(): void;
  storeAfresh(): void;
  load(name: string, sealed: Uint8Array): boolean;
  takeChanges(): { name: string; sealed: Uint8Array | undefined; free(): void }[];
}

declare const wasm_bindgen: {
  (source: { module_or_path: Response }): Promise<unknown>;
  Engine: { start(): Engine };
};

declare var tellProgress: (done: number, total: number) => void;

type EngineTask = { request: string; isAfresh: boolean } | { rows: import('./storage.js').Row[] };
