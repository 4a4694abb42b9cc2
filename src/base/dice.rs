//! Numbers that look random, and are the same on every machine and in every version.

/// SplitMix64. A general generator does not promise to stay the same.
pub(crate) fn dice(seed: u64, roll: usize) -> u64 {
    let z =
        seed.wrapping_add(0x9e37_79b9_7f4a_7c15_u64.wrapping_mul((roll as u64).wrapping_add(1)));
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// FNV-1a. Files hold ids that are made from it.
pub(crate) fn stable_hash(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
