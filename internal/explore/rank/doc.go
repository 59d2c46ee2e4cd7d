// Package rank compares strategies and other tools over apps, from the records and logs of their runs.
//
// # Measures
//
//   - beyond-loading: Statements, without those that any run on the app reached before its first event. They leave the total too.
//   - statements, functions, classes: Code that ran. Functions are methods on Android.
//   - controls: Controls that were used, of those that were on screen.
//   - screens, services, receivers, providers: Those that were reached. Screens are activities on Android.
//   - hits: The share of events that went to a control; only at the end.
//   - crashes: The app's own crashes, once for each fingerprint.
//
// Coverage is of the app's own code; statements+libraries and the like count its libraries as well. The default is the first measure in
// this table that the runs have. It is not beyond-loading if some app has only logs.
//
// # Scores
//
//   - On one app, a score is the mean over the strategy's runs. Over several apps, coverage is the mean and crashes are the sum.
//   - A strategy with no run on an app counts 0 there, and is marked *. An app with nothing of a measure is left out of that mean.
//   - A run that ended in an error counts with what it reached. Each score that includes it is marked !.
//   - Ties share the better rank: 1, 1, 3.
//   - All strategies have the same total on an app: the union over its runs. Where no record states a total, as with logs, controls and
//     screens, it is what all runs together saw. Then 100% need not be the whole app, and another run can lower every score.
//   - all combined is what the runs of all ranked strategies reached together, with every seed. Baselines are not part of it.
//   - A curve over time starts at each run's first observation. A run that has ended keeps its last value, also for --at.
//   - Events and time are sums over the runs.
//
// Each pair of strategies is compared on each app, over their seeds.
//
//   - U: Mann-Whitney: the pairs of runs that the first strategy wins. A tie counts half.
//   - p: Two-sided. Exact, also with ties, for up to 50 runs in the pair; above that, the normal approximation with corrections for ties
//     and continuity.
//   - A12: Vargha-Delaney: the chance that a run of the first beats one of the second. Small from 0.556, medium from 0.638 and large from
//     0.714; mirrored below 0.5.
//
// p is not corrected for the number of pairs. With three seeds each it cannot fall under 0.1.
//
// # Logs of other tools
//
// Save adb logcat -v threadtime while a tool drives an app that is instrumented with AndroLog. The path names the run:
//
//	logs/monkey/org.example.notes.logcat      TOOL/PACKAGE.logcat, for one run
//	logs/ape/org.example.notes/1.logcat       TOOL/PACKAGE/RUN.logcat, for several
//
// .log and .txt files count too, if they hold logcat lines. A log beside an exploration.json is passed over. Logs and records are of the
// same app if the record's app is the package.
//
//   - Coverage comes from the lines with the tag ANDROLOG. Those of another app's process are left out where the log names it: at its
//     start, its death or its crash. Lines of a process that is never named count, so do not filter the log by tag.
//   - Time runs from the app's first AndroLog line or crash to the log's last line.
//   - A log tells of no events and no controls, so it has no score for --at, hits or controls.
//
// # Files
//
// The categories are a CSV file with the columns app and category. Apps that it does not name go under "(no category)". A ranking writes:
//
//   - rank.html: Tables and plots, in one page with no script.
//   - rank-scores.csv: Each score and rank: overall, by category and by app.
//   - rank-runs.csv: What each run reached, out of what total.
//   - rank-pairs.csv: U, p and A12 for each pair, app and measure.
//   - rank-curves.csv: The points of the plots.
//   - rank-crashes.csv: Each distinct crash, and how many runs of a strategy met it.
//
// Scores are percentages, except for crashes. A text that starts with =, +, - or @ gets an apostrophe before it, so that a spreadsheet does
// not run it.
package rank
