export function mountPlayground(): void {}
