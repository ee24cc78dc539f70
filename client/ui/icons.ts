// Paths for `Icon` that more than one feature uses.
export const CLOSE = 'M4 4l8 8M12 4l-8 8'
export const CHECK = 'M3 8.5l3.5 3.5L13 4.5'
export const PLAY = 'M5 3.2v9.6L12.6 8z'
export const SEARCH = 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zM10.3 10.3 13.5 13.5'
export const DOWNLOAD = 'M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M3 13.5h10'
export const UPLOAD = 'M8 10.7v-8M4.8 5.7 8 2.5l3.2 3.2M3 13.5h10'
export const LEFT = 'M10 3.5 5.5 8l4.5 4.5'
export const RIGHT = 'M6 3.5 10.5 8 6 12.5'
