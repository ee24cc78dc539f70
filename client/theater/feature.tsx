export function mountTheater(): void {}
