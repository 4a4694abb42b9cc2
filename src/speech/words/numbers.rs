//! Numbers as English words.

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const LARGE: [(usize, &str); 4] =
    [(1_000_000_000, "billion"), (1_000_000, "million"), (1000, "thousand"), (100, "hundred")];

fn whole(number: usize) -> String {
    let (head, rest) = match LARGE.iter().find(|it| number >= it.0) {
        Some((size, name)) => (format!("{} {name}", whole(number / size)), number % size),
        None if number >= 20 => (TENS[number / 10 - 2].into(), number % 10),
        None => (SMALL[number].into(), 0),
    };
    if rest == 0 { head } else { format!("{head} {}", whole(rest)) }
}

fn one_by_one(digits: &str) -> String {
    let names = digits.chars().filter_map(|it| it.to_digit(10)).map(|it| SMALL[it as usize]);
    names.collect::<Vec<_>>().join(" ")
}

fn ordinal(words: &str) -> String {
    let irregular = [
        ("one", "first"),
        ("two", "second"),
        ("three", "third"),
        ("five", "fifth"),
        ("eight", "eighth"),
        ("nine", "ninth"),
        ("twelve", "twelfth"),
        ("ty", "tieth"),
    ];
    let changed =
        irregular.iter().find_map(|(end, new)| Some(words.strip_suffix(end)?.to_owned() + new));
    changed.unwrap_or_else(|| format!("{words}th"))
}

/// The words for a token that begins with a digit, such as "1,200", "3.5", "1984" or "21st".
pub(super) fn spelled(token: &str) -> String {
    let (number, suffix) = token.split_at(token.find(char::is_alphabetic).unwrap_or(token.len()));
    let (integer, fraction) = number.split_once('.').unwrap_or((number, ""));
    let value = integer.replace(',', "").parse::<u32>().ok().filter(|_| !integer.starts_with('0'));
    let mut words = match value.map(|it| it as usize) {
        Some(year @ 1100..2000) if number.len() == 4 && year % 100 >= 10 => {
            format!("{} {}", whole(year / 100), whole(year % 100))
        }
        Some(value) => whole(value),
        None => one_by_one(integer),
    };
    if !fraction.is_empty() {
        words = format!("{words} point {}", one_by_one(fraction));
    }
    match suffix {
        "" => words,
        "st" | "nd" | "rd" | "th" => ordinal(&words),
        "s" => words + suffix,
        _ => format!("{words} {suffix}"),
    }
}
