use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

/// The same for all spellings that count as one player's name. Accounts are stored by it.
pub fn name_key(name: &str) -> String {
    match name.trim() {
        // The same result, without three passes through Unicode's tables.
        plain if plain.is_ascii() => plain.to_ascii_lowercase(),
        other => other.nfkc().nfd().default_case_fold().nfkc().collect(),
    }
}

/// Whether two names of worlds or lands mean the same, however they were typed. Stores key them by
/// the same lower case.
pub fn same_name(a: &str, b: &str) -> bool {
    match (a.trim(), b.trim()) {
        (a, b) if a.is_ascii() && b.is_ascii() => a.eq_ignore_ascii_case(b),
        (a, b) => a.to_lowercase() == b.to_lowercase(),
    }
}

/// The one of `known` that `name` is probably a misspelling of.
pub fn near_miss<'a>(name: &str, known: &'a [String]) -> Option<&'a str> {
    let name = name.trim().to_lowercase();
    let typos = |other: &str| strsim::osa_distance(&name, &other.to_lowercase());
    let nearest = known.iter().min_by_key(|other| typos(other))?;
    (typos(nearest) <= nearest.chars().count().div_ceil(4)).then_some(nearest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_same_in_any_case_and_script() {
        assert!(same_name(" ashLANDS", "Ashlands") && same_name("ΔΑΣΟΣ", "Δασος"));
        assert!(!same_name("Ashland", "Ashlands"));
    }

    #[test]
    fn a_near_miss_is_a_slip_or_two_and_not_another_word() {
        let known = ["Ember".to_owned(), "Frost".to_owned()];
        let meant = ["embr", "Emebr ", "Frosty", "Tide", ""].map(|name| near_miss(name, &known));
        assert_eq!(meant, [Some("Ember"), Some("Ember"), Some("Frost"), None, None]);
    }
}
