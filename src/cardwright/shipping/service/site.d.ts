declare const SITE: { version: string; app: string; files: string[] };
