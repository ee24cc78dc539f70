/**
 * Mid is dsh 0.1.7-rc.2 to 0.2.0. Late adds what upstream's guides announce up to 0.2.3-alpha.3.
 * Paths in this folder's comments are upstream's, under `packages/`; "guide" paths are under `docs/upgrade-guide/`.
 */
export const late = process.env.STANDIN_GENERATION === 'late'
