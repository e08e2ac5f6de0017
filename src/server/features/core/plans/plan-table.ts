import { type PlanId, planIds, unlimited } from '../../../../contract/plans.js';
import { GiB, MiB, TiB } from '../../../platform/sizes.js';

// biome-ignore format: one row for each figure, one column for each plan
const figures = {
  //                             hobby      personal   pro        business    enterprise  self_hosted
  storageBytes:                 [2 * GiB,   25 * GiB,  250 * GiB, 2 * TiB,    20 * TiB,   unlimited],
  deliveryBytesPerMonth:        [10 * GiB,  100 * GiB, TiB,       10 * TiB,   100 * TiB,  unlimited],
  deliveryBehavior:             ['hard_stop', 'hard_stop', 'hard_stop', 'hard_stop', 'hard_stop', 'hard_stop'],
  maxUploadBytes:               [100 * MiB, 250 * MiB, 500 * MiB, 2 * GiB,    500 * MiB,  TiB],
  seats:                        [2,         3,         10,        50,         1000,       unlimited],
  apiAccess:                    [true,      true,      true,      true,       true,       true],
  activeApiKeys:                [1,         2,         10,        50,         100,        unlimited],
  requestsPerMonth:             [50_000,    250_000,   2e6,       25e6,       2e9,        unlimited],
  readRequestsPerMinute:        [120,       300,       1200,      6000,       60_000,     unlimited],
  writeRequestsPerMinute:       [30,        75,        300,       1500,       15_000,     unlimited],
  burstRequestsPer10Seconds:    [30,        75,        300,       1250,       10_000,     unlimited],
  expensiveOperationsPerMinute: [10,        25,        120,       600,        6000,       unlimited],
  expensiveOperationsPerDay:    [250,       2500,      25_000,    250_000,    5e6,        unlimited],
  sessionWritesPerMinute:       [60,        60,        60,        60,         60,         unlimited],
  deliveriesPerClientMinute:    [600,       600,       600,       600,        600,        unlimited],
  s3ReadsPerMinute:             [1200,      1200,      1200,      1200,       1200,       unlimited],
  s3WritesPerMinute:            [600,       600,       600,       600,        600,        unlimited],
  variants:                     [10_000,    10_000,    10_000,    10_000,     10_000,     unlimited],
  webhookEndpoints:             [1,         3,         15,        100,        1000,       unlimited],
  webhookDeliveriesPerMonth:    [100,       1000,      10_000,    100_000,    1e6,        unlimited],
  widgets:                      [1,         3,         15,        100,        1000,       unlimited],
  collections:                  [3,         15,        100,       500,        5000,       unlimited],
  requestForms:                 [2,         10,        50,        250,        2500,       unlimited],
  formReadsPerMinute:           [120,       120,       120,       120,        120,        unlimited],
  formStartsPerHour:            [20,        20,        20,        20,         20,         unlimited],
  formUploadsPerHour:           [60,        60,        60,        60,         60,         unlimited],
  formFinishesPerHour:          [30,        30,        30,        30,         30,         unlimited],
  scanPagesPerMonth:            [100,       1000,      10_000,    100_000,    1e6,        unlimited],
  siteScansPerDay:              [20,        20,        20,        20,         20,         unlimited],
  branding:                     [false,     false,     true,      true,       true,       true],
  sso:                          [false,     false,     false,     true,       true,       true],
  conversionMaxBytes:           [100 * MiB, 250 * MiB, 500 * MiB, GiB,        GiB,        TiB],
  conversionsAtOnce:            [2,         2,         4,         6,          6,          unlimited],
  conversionRetentionHours:     [24,        24,        48,        72,         72,         72],
  conversionUnitsPerMonth:      [500,       2500,      20_000,    200_000,    200_000,    unlimited],
  conversionPriority:           [false,     false,     true,      true,       true,       true],
  videoMaxBytes:                [50 * MiB,  100 * MiB, 250 * MiB, 500 * MiB,  500 * MiB,  TiB],
  videoMaxSeconds:              [300,       900,       3600,      10_800,     10_800,     unlimited],
  videoMaxWidth:                [1920,      1920,      3840,      3840,       3840,       16_384],
  videoMaxHeight:               [1080,      1080,      2160,      2160,       2160,       16_384],
  videosAtOnce:                 [1,         1,         2,         3,          3,          unlimited],
  videoUnitsPerMonth:           [100,       500,       4000,      40_000,     40_000,     unlimited],
};

export type PlanFigures = { [Name in keyof typeof figures]: (typeof figures)[Name][number] };
export type Plan = PlanFigures & { id: PlanId };

const column = (index: number) => Object.fromEntries(Object.entries(figures).map(([name, row]) => [name, row[index]]));

export const builtInPlans = Object.fromEntries(planIds.map((id, index) => [id, { id, ...column(index) }])) as Record<
  PlanId,
  Plan
>;
