import { testRecipe } from '../init/recipe.ts';

testRecipe('python3', '-B', 'examples/agent.py');
