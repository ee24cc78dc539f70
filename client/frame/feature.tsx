export function mountPreview(): void {}
