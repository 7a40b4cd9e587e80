//! Fewer colours, so that a picture is small enough for a mail or a forum.

use crate::collect::CollectVec;

/// As many as one byte can tell apart.
const COLOURS: usize = 256;

/// Colours that differ only in their last three bits count as one.
fn bin([red, green, blue, _]: [u8; 4]) -> usize {
    usize::from(red >> 3) << 10 | usize::from(green >> 3) << 5 | usize::from(blue >> 3)
}

/// The pixels of one bin.
struct Shade {
    bin: usize,
    colour: [u8; 3],
    /// The root of their number, so that a rare but distinct colour still gets its place.
    weight: u64,
    /// The squared distance to the nearest colour chosen so far.
    error: u64,
}

/// A palette for opaque pixels, and each pixel's place in it.
pub(super) fn reduce(pixels: &[[u8; 4]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    let mut sums = vec![[0_u64; 4]; 1 << 15];
    for run in pixels.chunk_by(|one, other| one == other) {
        let (pixel, count) = (run[0], run.len() as u64);
        let sum = &mut sums[bin(pixel)];
        for channel in 0..3 {
            sum[channel] += u64::from(pixel[channel]) * count;
        }
        sum[3] += count;
    }
    let used = sums.iter().enumerate().filter(|(_, sum)| sum[3] > 0);
    let mut shades = used
        .map(|(bin, &[red, green, blue, count])| Shade {
            bin,
            colour: [red, green, blue].map(|sum| (sum / count) as u8),
            weight: count.isqrt(),
            error: 1 << 20,
        })
        .collect_vec();
    let mut palette = Vec::new();
    let mut places = vec![0; sums.len()];
    while palette.len() < COLOURS
        && let Some(worst) = shades.iter().max_by_key(|shade| shade.error * shade.weight)
        && worst.error > 0
    {
        let chosen = worst.colour;
        for shade in &mut shades {
            let gap = |channel: usize| u64::from(shade.colour[channel].abs_diff(chosen[channel]));
            let error = gap(0).pow(2) + gap(1).pow(2) + gap(2).pow(2);
            if error < shade.error {
                shade.error = error;
                places[shade.bin] = palette.len() as u8;
            }
        }
        palette.push(chosen);
    }
    (palette, pixels.iter().map(|pixel| places[bin(*pixel)]).collect_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_colour_survives_among_a_thousand_common_ones() {
        let common = (0..100_000_u32).map(|n| [n % 10 * 8, n / 10 % 10 * 8, n / 100 % 10 * 8, 255]);
        let mut pixels: Vec<[u8; 4]> = common.map(|pixel| pixel.map(|part| part as u8)).collect();
        pixels.push([250, 200, 0, 255]);
        let (palette, places) = reduce(&pixels);
        assert_eq!(palette.len(), 256);
        assert_eq!(palette[usize::from(places[100_000])], [250, 200, 0]);
    }
}
