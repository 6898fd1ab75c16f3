export type { ContextItem, Interaction, ToolCall, Turn } from './domain/interaction.ts';
export type { Outcome } from './domain/verdict.ts';
export type { ModuleGrader, ModuleVerdict } from './graders/module/contract.ts';
export type { Explanation } from './report/explain.ts';
export type { Status } from './report/status.ts';
