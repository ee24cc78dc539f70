export function mountGemini(): void {}
