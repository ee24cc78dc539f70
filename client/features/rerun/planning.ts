// What a press on Run would send, as the host reckons it for the variants being edited.
import { type Accessor, createMemo } from 'solid-js'
import {
  type AttemptPlace,
  rerunPlanRoute,
  type Variant,
  type VariantPlan,
} from '../../../src/features/rerun/routes.ts'
import { createLatest, type Latest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import { isChanged, type VariantEditor } from './variants.ts'

export interface Planning extends Pick<Latest<unknown>, 'error' | 'reload'> {
  /** Of the variant that is being edited. */
  current: Accessor<VariantPlan | undefined>
  /** Of the original and of each variant that differs from it. Empty until the host has answered. */
  toSend: Accessor<(VariantPlan & { name?: Variant['name'] })[]>
}

/** Keys that follow each other within this time cost one plan. */
const TYPING_MS = 120

export function createPlanning(place: AttemptPlace, editor: VariantEditor): Planning {
  const { value, error, reload } = createLatest(async (signal) => {
    const variants = editor.all()
    if (variants.some(isChanged)) await new Promise((resolve) => setTimeout(resolve, TYPING_MS))
    const plans = await call(rerunPlanRoute, { ...place, variants }, signal)
    return plans.map((plan, at) => ({
      ...plan,
      name: variants[at - 1]?.name,
      isSent: !at || isChanged(variants[at - 1]),
    }))
  })
  return {
    error,
    reload,
    current: createMemo(() => value()?.find(({ name }) => name === editor.current().name)),
    toSend: createMemo(() => value()?.filter(({ isSent }) => isSent) ?? []),
  }
}
