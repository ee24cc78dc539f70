/** Stored in users' session logs, so it never changes. */
export const CHAT_MODE = 'chatmode'
