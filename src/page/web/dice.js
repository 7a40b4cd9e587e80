// A dice game on the table: forms that write requests, and the results so far.

import { labelled } from './dialogs.js';
import { button, fill, h, hint, primary, row, sectionParts } from './dom.js';
import { mistakeWords } from './sheet.js';

const REPORTS_AT_ONCE = 6;

/** Each kind of request: its line, in which a field's name stands for its value, and an example for each field. */
const REQUEST_FORMS = {
  'Roll': ['{Dice}: {Purpose}', '2d6+1', 'fire on the ridge'],
  'Secret roll': ['secret {Dice} {Purpose}', '2d6', 'ambush'],
  'Seal words': ['seal {Name}: {Words}', 'plan', 'hold the bridge'],
  'Open a secret': ['open {Name}', 'plan'],
  'New deck': ['deck {Deck}: {Cards}', 'events', '1-55'],
  'Private deck': ['private deck {Deck}: {Cards}', 'army', '1-65'],
  'Draw': ['draw {Number} {Deck}', '2', 'events'],
  'Play a card': ['play {Card} from {Deck}', '23', 'army'],
  'Return a card': ['return {Card} to {Deck}', '23', 'events'],
  'Shuffle': ['shuffle {Deck}', 'events'],
};

export class DiceTable {
  advice = 'Your move: ask for dice or cards, or sign with nothing to pass.';
  #kinds = row();
  #form = h('form');
  #asking = h('section', { className: 'box' }, h('h2', {}, 'Ask for'), this.#kinds, this.#form);
  #hands = h('section', { className: 'box hands' });
  #results = h('div', { className: 'results' });

  /** @param {import('./table.js').Table} table */
  constructor(table) {
    this.table = table;
    table.screen.node.classList.add('mapless');
    table.screen.setTabs({ Requests: table.sheet.node });
    fill(table.screen.main, h('div', { className: 'dice' }, this.#asking, this.#hands, this.#results));
    fill(this.#kinds, ...Object.entries(REQUEST_FORMS).map(([name, form]) => button(name, () => {
      this.#offer(name, form);
      this.#form.querySelector('input')?.focus();
    })));
    this.#offer('Roll', REQUEST_FORMS.Roll);
  }

  async show() {
    const { survey = [], secrets = [], step = 0 } = this.table.game;
    this.#asking.hidden = !this.table.draft;
    this.table.screen.node.classList.toggle('idle', !this.table.draft);
    this.#hands.hidden = survey.length + secrets.length === 0;
    fill(this.#hands, survey.length > 0 && h('h2', {}, 'On the table'), ...sectionParts(survey),
      secrets.length > 0 && h('h2', {}, 'For your eyes only'), ...sectionParts(secrets));
    fill(this.#results, ...await this.#reports(step));
  }

  showDraft() {}

  prompt() {
    return null;
  }

  /** The reports from a step back. @param {number} latest */
  async #reports(latest) {
    const steps = Array.from({ length: Math.min(latest, REPORTS_AT_ONCE) }, (_, back) => latest - back);
    /** @type {{report: import('./recording.js').Report}[]} */
    const replies = await Promise.all(steps.map(step => this.table.ask('step', { step })));
    /** @type {HTMLElement[]} */
    const nodes = replies.map(({ report }) => h('section', { className: 'box' }, hint(`Step ${report.step}. ${report.title}`),
      h('p', { className: 'summary' }, report.summary), report.note && h('blockquote', {}, report.note[1]), ...sectionParts(report.sections)));
    const earlier = button('Earlier steps', async () => earlier.replaceWith(...await this.#reports(latest - REPORTS_AT_ONCE)));
    return latest > REPORTS_AT_ONCE ? [...nodes, earlier] : nodes;
  }

  /** @param {string} name @param {string[]} form */
  #offer(name, [template, ...examples]) {
    for (const kind of this.#kinds.children) kind.ariaPressed = String(kind.textContent === name);
    const names = [...template.matchAll(/\{(\w+)\}/g)].map(match => match[1]);
    const inputs = examples.map(placeholder => h('input', { placeholder, required: true }));
    const problem = h('p', { className: 'problem', role: 'alert' });
    const add = Object.assign(primary('Add to the turn', () => {}), { type: 'submit' });
    fill(this.#form, row(...inputs.map((input, index) => labelled(names[index], input)), add), problem);
    this.#form.onsubmit = async event => {
      event.preventDefault();
      const { draft } = this.table;
      if (!draft) return;
      const line = template.replace(/\{(\w+)\}/g, (_, field) => inputs[names.indexOf(field)].value.trim());
      const text = `${draft.text.trimEnd()}\n${line}\n`;
      const checked = await draft.attempt(text);
      const refusal = checked.mistakes.find(mistake => mistake.line === text.split('\n').length - 1);
      problem.textContent = refusal ? mistakeWords(refusal) : '';
      if (refusal) return;
      this.#form.reset();
      await draft.set(text, checked);
    };
  }
}
