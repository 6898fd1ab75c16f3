declare const passedTheMasker: unique symbol;

/** Only `mask/` makes this type, and the store, the graders and the judge accept nothing else. */
export type Masked<T> = T & { readonly [passedTheMasker]: true };
