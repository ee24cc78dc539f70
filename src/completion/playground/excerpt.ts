// The ends of a text, for labels. Neither cuts a surrogate pair.

export const head = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, '')

export const tail = (text: string, length: number): string => text.slice(-length).replace(/^[\udc00-\udfff]/, '')
