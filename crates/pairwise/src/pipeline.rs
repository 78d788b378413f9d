/// Gives `take` what `make` makes of each part, in order and on the calling thread. Meanwhile the
/// pool makes the next, so that writing a file does not leave it idle.
pub(crate) fn pipeline<P: Send, T: Send, E>(
    mut parts: impl Iterator<Item = P>,
    make: impl Fn(P) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let mut ready = parts.next().map(&make);
    while let Some(made) = ready.take() {
        rayon::in_place_scope(|scope| {
            if let Some(part) = parts.next() {
                scope.spawn(|_| ready = Some(make(part)));
            }
            take(made)
        })?;
    }
    Ok(())
}
