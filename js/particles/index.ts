export { createFixedStep, type FixedStep, type FixedStepOptions } from './fixed-step.js';
export { Particle } from './particle.js';
export {
  ParticleSystem,
  type Emission,
  type ParticleFields,
  type ParticleLayout,
  type ParticleSystemOptions,
  type Vec3Like,
} from './particle-system.js';
