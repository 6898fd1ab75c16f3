import { testRecipe } from '../cli/init/recipe.ts';

testRecipe('python3', '-B', 'examples/agent.py');
