import type { Builder } from '@grafana/grafana-foundation-sdk/cog';
import {
  BigValueColorMode,
  BigValueGraphMode,
  LegendDisplayMode,
  LegendPlacement,
  ReduceDataOptionsBuilder,
  VizLegendOptionsBuilder,
} from '@grafana/grafana-foundation-sdk/common';
import {
  AnnotationQueryBuilder,
  type Dashboard,
  DashboardBuilder,
  DashboardCursorSync,
  DashboardLinkBuilder,
  DashboardLinkType,
  DatasourceVariableBuilder,
  MappingType,
  type Panel,
  QueryVariableBuilder,
  ThresholdsConfigBuilder,
  ThresholdsMode,
  VariableHide,
  VariableRefresh,
  VariableSort,
} from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder } from '@grafana/grafana-foundation-sdk/prometheus';
import { PanelBuilder as StatBuilder } from '@grafana/grafana-foundation-sdk/stat';
import { PanelBuilder as TimeseriesBuilder } from '@grafana/grafana-foundation-sdk/timeseries';

const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };

/** A metric of the chosen monitor. Staging and production may share a service's name, but not a namespace. */
export function metric(name: string, ...matchers: string[]): string {
  return `shadoweval_${name}{${['namespace=~"$namespace"', 'service="$service"', ...matchers].join(', ')}}`;
}

const query = (expr: string, index = 0): DataqueryBuilder =>
  new DataqueryBuilder().expr(expr).refId(String.fromCharCode(65 + index));

/** `lines` has a query for each legend. */
export function chart(title: string, unit: string, lines: Record<string, string>): TimeseriesBuilder {
  const legend = new VizLegendOptionsBuilder()
    .showLegend(true)
    .displayMode(LegendDisplayMode.List)
    .placement(LegendPlacement.Bottom);
  return new TimeseriesBuilder()
    .title(title)
    .unit(unit)
    .datasource(DATASOURCE)
    .span(12)
    .height(8)
    .legend(legend)
    .targets(Object.entries(lines).map(([name, expr], index) => query(expr, index).legendFormat(name)));
}

/** The value now, red from `alarm` up. An instant query, so that a dead monitor shows no data and not its last value. */
export function figure(title: string, unit: string, expr: string, alarm?: number): StatBuilder {
  const steps = [{ value: null, color: 'text' }, ...(alarm === undefined ? [] : [{ value: alarm, color: 'red' }])];
  return new StatBuilder()
    .title(title)
    .unit(unit)
    .datasource(DATASOURCE)
    .span(6)
    .height(4)
    .colorMode(BigValueColorMode.Value)
    .graphMode(BigValueGraphMode.None)
    .reduceOptions(new ReduceDataOptionsBuilder().calcs(['lastNotNull']))
    .thresholds(new ThresholdsConfigBuilder().mode(ThresholdsMode.Absolute).steps(steps))
    .withTarget(query(expr).instant());
}

/** Green takes the monitor's own `ok`, so a monitor that is not scraped is never green. */
export function verdict(): StatBuilder {
  const is = (name: string): string => `max(${metric('verdict', `verdict="${name}"`)})`;
  const options = {
    0: { text: 'worse', color: 'red' },
    1: { text: 'cannot tell', color: 'yellow' },
    2: { text: 'ok', color: 'green' },
  };
  return figure('Verdict', 'none', `${is('cannot_tell')} + 2 * ${is('ok')}`)
    .mappings([{ type: MappingType.ValueToText, options }])
    .description('Whether the agent is worse than the approved release. The console gives the reasons.');
}

export function oneOf(label: string, selector: string): QueryVariableBuilder {
  return new QueryVariableBuilder(label)
    .datasource(DATASOURCE)
    .query(`label_values(${selector}, ${label})`)
    .refresh(VariableRefresh.OnTimeRangeChanged)
    .sort(VariableSort.AlphabeticalAsc);
}

export function anyOf(label: string, selector: string): QueryVariableBuilder {
  return oneOf(label, selector).multi(true).includeAll(true).allValue('.*').current({ text: 'All', value: '$__all' });
}

function annotation(name: string, color: string, expr: string, title: string): AnnotationQueryBuilder {
  return new AnnotationQueryBuilder()
    .name(name)
    .datasource(DATASOURCE)
    .enable(true)
    .iconColor(color)
    .expr(expr)
    .titleFormat(title);
}

function annotations(): AnnotationQueryBuilder[] {
  const share = (offset = ''): string => `max by (key, version) (${metric('version_share')}${offset})`;
  const before = ' offset $__interval';
  // The last clause keeps a monitor that comes back from marking every version as new.
  const rose = (test: string): string =>
    `(${share()} ${test} unless ${share(before)} ${test} and on () ${share(before)})`;
  const approved = `max(${metric('baseline_approved_timestamp_seconds')}) * 1000`;
  return [
    annotation('New versions', 'purple', rose('> 0'), '{{key}} {{version}} appeared'),
    annotation('Leading versions', 'orange', rose('> 0.5'), "{{key}} {{version}} has most of the last day's records"),
    annotation('Baselines', 'green', approved, 'Baseline approved').useValueForTime(true),
  ];
}

export function dashboard(
  name: string,
  title: string,
  variables: QueryVariableBuilder[],
  panels: Builder<Panel>[],
): Dashboard {
  const builder = new DashboardBuilder(`shadoweval: ${title}`)
    .uid(`shadoweval-${name}`)
    .tags(['shadoweval'])
    .time({ from: 'now-2d', to: 'now' })
    .refresh('1m')
    .tooltip(DashboardCursorSync.Crosshair)
    .variables([
      new DatasourceVariableBuilder('datasource').type('prometheus'),
      anyOf('namespace', 'shadoweval_received_total'),
      oneOf('service', 'shadoweval_received_total{namespace=~"$namespace"}'),
      oneOf('console', metric('received_total')).hide(VariableHide.HideVariable),
      ...variables,
    ])
    .annotations(annotations())
    .links([
      new DashboardLinkBuilder('Dashboards')
        .type(DashboardLinkType.Dashboards)
        .tags(['shadoweval'])
        .includeVars(true)
        .keepTime(true),
      new DashboardLinkBuilder('Console').type(DashboardLinkType.Link).url('${console:raw}/#/').targetBlank(true),
    ]);
  for (const panel of panels) builder.withPanel(panel);
  const built = builder.build();
  return { ...built, panels: built.panels?.map((panel, index) => ({ ...panel, id: index + 1 })) };
}
