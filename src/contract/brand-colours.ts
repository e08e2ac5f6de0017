/** A portal's colours where its collection sets none. */
export const defaultColours = { primaryColor: '#1d2126', accentColor: '#0b7268' };
