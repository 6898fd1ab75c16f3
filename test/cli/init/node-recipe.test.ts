import { testRecipe } from './recipe.ts';

testRecipe(process.execPath, 'examples/agent.mjs');
