import { pages } from '../pages.js';
import { element } from './element.js';

const base = import.meta.env.BASE_URL;
const links = pages.map(({ folder, title }) => {
  const isCurrent = location.pathname.replace(/index\.html$/, '') === base + folder;
  return element('a', { href: base + folder, ariaCurrent: isCurrent ? 'page' : null }, title);
});
export const navigation = element('nav', {}, element('strong', {}, 'parvi'), ...links);
document.body.prepend(navigation);
