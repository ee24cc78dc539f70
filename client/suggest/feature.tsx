export function mountSuggest(): void {}
