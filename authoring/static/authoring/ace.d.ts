// Ace comes from the django-ace package as a plain script, with no types.
// biome-ignore lint/suspicious/noExplicitAny: see above
declare const ace: any;
