/** The example pages, in the order of the navigation bar. Each folder holds an index.html. */
export const pages = [
  { folder: '', title: 'Fountain' },
  { folder: 'arena/', title: 'Arena' },
  { folder: 'effects/', title: 'Effects' },
  { folder: 'swarm/', title: 'Swarm' },
  { folder: 'instances/', title: 'Instances' },
  { folder: 'forest/', title: 'Forest' },
  { folder: 'boids/', title: 'Boids' },
  { folder: 'pond/', title: 'Pond' },
  { folder: 'react/', title: 'React' },
];
