//! What the benchmark prints.

/// The most that a figure should be.
#[derive(Clone, Copy)]
pub enum Target {
    /// In its own unit.
    AtMost(f64),
    /// As a multiple of what it is compared with.
    Times(f64),
}

pub fn heading(group: &str) {
    println!();
    line(&format!("[{group}]"), ["measured", "against", "ratio"].map(String::from), "target");
}

/// Prints a figure beside the most that it should be.
pub fn row(work: &str, measured: f64, unit: &str, most: Option<f64>) {
    let target = most.map(|most| verdict(measured, most, unit)).unwrap_or_default();
    line(work, [amount(measured, unit), String::new(), String::new()], &target);
}

/// Prints a figure beside another of the same run, and their ratio.
pub fn compare(work: &str, [measured, against]: [f64; 2], unit: &str, target: Option<Target>) {
    let ratio = measured / against;
    let target = target.map(|target| match target {
        Target::AtMost(most) => verdict(measured, most, unit),
        Target::Times(most) => verdict(ratio, most, "times"),
    });
    let figures = [amount(measured, unit), amount(against, unit), format!("{ratio:.2}")];
    line(work, figures, &target.unwrap_or_default());
}

fn amount(figure: f64, unit: &str) -> String {
    let decimals = [10.0, 1_000.0].iter().filter(|step| figure < **step).count();
    format!("{figure:.decimals$} {unit}")
}

fn verdict(figure: f64, most: f64, unit: &str) -> String {
    format!("{most} {unit}{}", if figure > most { ", MISSED" } else { "" })
}

fn line(work: &str, [measured, against, ratio]: [String; 3], target: &str) {
    let line = format!("{work:<62}{measured:>13}{against:>13}{ratio:>7}  {target}");
    println!("{}", line.trim_end());
}
