import type { Fragment } from '../../domain/trace.ts';
import { type GROUPS, groupMember } from '../settings.ts';
import { readGroupId, readLabels, readMetrics } from '../values.ts';
import type { Attributes } from './values.ts';

export interface LabelSettings {
  /** Our field, and the sender's attribute. */
  attributes: Record<string, string>;
  gradedMetrics: readonly string[];
}

type Labelled = Pick<Fragment, 'conversationId' | 'slices' | 'versions' | 'metrics'> & { subjectId?: string };

/** Where the AI SDK puts the caller's own keys: up to its version 6, and since. */
const [METADATA, CONTEXT] = ['ai.telemetry.metadata.', 'ai.settings.context.'];

/** Of two attributes for one field, the later wins. */
const STANDARD = [
  ['conversation_id', `${METADATA}sessionId`],
  ['conversation_id', `${CONTEXT}sessionId`],
  ['conversation_id', 'gcp.vertex.agent.session_id'],
  ['conversation_id', 'session.id'],
  ['conversation_id', 'gen_ai.conversation.id'],
  ['subject_id', `${METADATA}userId`],
  ['subject_id', `${CONTEXT}userId`],
  ['subject_id', 'enduser.id'],
  ['subject_id', 'user.id'],
  ['slices.agent', 'ai.telemetry.functionId'],
  ['slices.agent', 'gen_ai.agent.name'],
  ['versions.service', 'service.version'],
  ['versions.agent', 'gen_ai.agent.version'],
] as const;
const OUR_OWN = /^(?:ai\.telemetry\.metadata\.|ai\.settings\.context\.)?shadoweval\.(.+)$/;

export function isIgnored(span: Attributes): boolean {
  return ['', METADATA, CONTEXT].some((prefix) => /^(true|1|yes)$/i.test(String(span[`${prefix}shadoweval.ignore`])));
}

/** The ids, slices, versions and metrics in a span's attributes or, failing those, its resource's. */
export function labelsOf(span: Attributes, resource: Attributes, settings: LabelSettings): Labelled {
  const fields = new Map<string, unknown>();
  const take = (field: string, attribute: string): void => {
    const value = span[attribute] ?? resource[attribute];
    if (value !== undefined) fields.set(field, value);
  };
  for (const [field, attribute] of STANDARD) if (!Object.hasOwn(settings.attributes, field)) take(field, attribute);
  for (const attribute of [...Object.keys(resource), ...Object.keys(span)]) {
    const field = OUR_OWN.exec(attribute)?.[1];
    if (field) take(field, attribute);
  }
  for (const [field, attribute] of Object.entries(settings.attributes)) take(field, attribute);

  const groups: Partial<Record<(typeof GROUPS)[number], Attributes>> = {};
  for (const [field, value] of fields) {
    const [group, key] = groupMember(field) ?? [];
    if (group && key) groups[group] = Object.assign(groups[group] ?? {}, { [key]: value });
  }
  return {
    conversationId: readGroupId(fields.get('conversation_id'), 'conversation_id'),
    subjectId: readGroupId(fields.get('subject_id'), 'subject_id'),
    slices: groups.slices && readLabels(groups.slices, 'slices'),
    versions: groups.versions && readLabels(groups.versions, 'versions'),
    metrics: groups.metrics && readMetrics(groups.metrics, undefined, settings.gradedMetrics),
  };
}
