/** How many of a file's first bytes a form's check takes. Those of 25 files fit in one request. */
export const fileHeadLength = 16 * 1024;
