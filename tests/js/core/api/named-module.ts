import { trait } from 'parvi';

export const Mana = trait({ points: 5 });
export const LIMIT = 10;
export const nothing = undefined;
export default Mana;
