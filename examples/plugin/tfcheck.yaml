plugins: [./site-rules.mjs]
