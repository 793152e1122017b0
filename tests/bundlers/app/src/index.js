import { runOnPage } from './page.js';

runOnPage();
