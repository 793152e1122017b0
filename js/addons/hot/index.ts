export { keepOnReload } from './keep-on-reload.js';
