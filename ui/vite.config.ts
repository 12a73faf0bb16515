import { defineConfig } from "vite";

export default defineConfig({
  build: {
    rolldownOptions: {
      // Libraries mark modules with "use client", which means nothing without a server renderer.
      checks: { moduleLevelDirective: false },
    },
  },
});
