/** The example pages, in the order of the navigation bar. Each folder holds an index.html. */
export const pages = [
  { folder: '', title: 'Fountain' },
  { folder: 'battle/', title: 'Battle' },
  { folder: 'arena/', title: 'Arena' },
  { folder: 'effects/', title: 'Effects' },
  { folder: 'forest/', title: 'Forest' },
  { folder: 'boids/', title: 'Boids' },
  { folder: 'pond/', title: 'Pond' },
  { folder: 'react/', title: 'React' },
];
