//! Iteration over bit masks.

/// Returns the indices of the set bits of `mask`, in ascending order.
#[inline(always)]
pub fn iter_set_bits(mask: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut mask = mask.into();
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let index = (mask != 0).then_some(mask.trailing_zeros() as usize);
            mask &= mask.wrapping_sub(1);
            index
        },
    )
}
