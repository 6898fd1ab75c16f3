/** Ends a condition whose one parameter is a JSON list, so that a statement is prepared once for lists of any length. */
export const IN_LIST = 'IN (SELECT value FROM json_each(?))';
