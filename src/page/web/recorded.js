// Where the page that `adjutant replay` writes starts.

import { pageData } from './dom.js';
import { watchReplay } from './replay.js';

watchReplay(pageData(), '#');
