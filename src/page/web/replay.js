// The board with a recorded game, which needs no engine.

import { Board } from './board.js';
import { clamp } from './camera.js';
import { makeChart } from './chart.js';
import { button, capital, fill, h, mount, onKeys } from './dom.js';
import { Inspector } from './inspector.js';
import { Frame } from './recording.js';
import { GameScreen } from './screen.js';
import { Story } from './story.js';

const STEP_MILLISECONDS = 1400;

/**
 * @param {import('./recording.js').Recording & {title: string, result: string | null, ground: import('./recording.js').Ground}} recording
 * @param {string} address What stands before the step in the page's address.
 * @param {Node} [back] The way out, where there is one.
 */
export function watchReplay(recording, address, back) {
  const { steps, title, result } = recording;
  const last = steps.length - 1;
  const screen = new GameScreen();
  const board = new Board(recording.ground);
  const inspector = new Inspector(board, screen.card);
  const story = new Story(board);
  const chart = makeChart(steps, go);
  let [shown, fight, timer] = [-1, 0, 0];

  const slider = h('input', { type: 'range', min: '0', max: String(last), ariaLabel: 'Step', oninput: () => go(Number(slider.value)) });
  const count = h('output');
  const play = button('Play', playOrPause, { title: 'Play or pause (space)', className: 'primary' });
  const controls = [
    button('‹', () => go(shown - 1), { ariaLabel: 'Previous step', title: 'Previous step (left arrow)' }), play,
    button('›', () => go(shown + 1), { ariaLabel: 'Next step', title: 'Next step (right arrow)' }), slider, count,
  ];

  /** @param {number} wanted */
  function go(wanted, isActedOut = false) {
    const index = clamp(wanted, 0, last);
    if (index === shown) return;
    const step = steps[index];
    [shown, fight] = [index, 0];
    const frame = new Frame(recording, index);
    if (!isActedOut) story.pause();
    inspector.show(frame);
    story.tell(frame, new Frame(recording, Math.max(index - 1, 0)));
    chart.markStep(index);
    const hasEnded = index === last && result !== null;
    screen.prompt(hasEnded ? `The game is over. ${capital(result)}` : step.caption, controls, hasEnded ? '' : 'quiet');
    slider.value = String(index);
    count.textContent = `${step.step} / ${steps[last].step}`;
    history.replaceState(null, '', address + step.step);
    if (inspector.hexes.length) board.reveal(inspector.hexes, 2);
    else if (step.sections.length) board.camera.reveal(step.fights[0]);
    if (index === last && timer) playOrPause();
  }

  function playOrPause() {
    clearInterval(timer);
    if (!timer && shown === last) go(0);
    timer = timer ? 0 : setInterval(() => (screen.node.isConnected ? go(shown + 1) : playOrPause()), STEP_MILLISECONDS);
    play.textContent = timer ? 'Pause' : 'Play';
  }

  const nextFight = () => board.camera.show(steps[shown].fights[fight++ % steps[shown].fights.length]);
  const asked = () => steps.findIndex(({ step }) => address + step === location.hash);

  screen.heading.textContent = title;
  fill(screen.lead, back);
  fill(screen.menu, inspector.search);
  fill(screen.main, board.node);
  board.tools.append(button('Fight', nextFight, { title: "Each of this step's fights in turn (F)" }));
  screen.setTabs({ Report: h('div', {}, h('div', { className: 'row transport' }, ...Object.values(story.controls)), story.node), Armies: inspector.armies, Score: chart.node, Legend: board.legend() });
  story.onEnd = async () => {
    const hasMore = shown < last;
    go(shown + 1, true);
    return hasMore;
  };
  story.onPlay = () => timer && playOrPause();
  screen.onTab = name => name === 'Armies' && inspector.listArmies();
  mount(screen.node, title);
  onKeys(screen.node, {
    ArrowLeft: () => go(shown - 1), ArrowRight: () => go(shown + 1), ' ': playOrPause, f: nextFight,
    Home: () => go(0), End: () => go(last), j: () => story.step(1), k: () => story.step(-1), p: () => story.controls.play.click(),
  });
  addEventListener('hashchange', () => screen.node.isConnected && location.hash.startsWith(address) && go(asked()));
  go(asked());
  if (shown > 0) nextFight();
  else board.showThickest();
}
