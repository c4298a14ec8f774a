//! Common divisors and primes.

/// Miller and Rabin's test is exact with these bases below 3·10^24.
const BASES: [u128; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];

pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

pub fn is_prime(number: i128) -> bool {
    let Ok(number @ 2..) = u128::try_from(number) else {
        return false;
    };
    if let Some(&base) = BASES.iter().find(|&&base| number.is_multiple_of(base)) {
        return number == base;
    }
    let twos = (number - 1).trailing_zeros();
    BASES.iter().all(|&base| {
        let first = power(base, (number - 1) >> twos, number);
        let squares = std::iter::successors(Some(first), |&last| Some(product(last, last, number)));
        first == 1
            || squares
                .take(twos as usize)
                .any(|square| square == number - 1)
    })
}

fn power(base: u128, exponent: u128, modulus: u128) -> u128 {
    if exponent == 0 {
        return 1;
    }
    let half = power(base, exponent / 2, modulus);
    let factor = if exponent % 2 == 1 { base } else { 1 };
    product(product(half, half, modulus), factor, modulus)
}

/// The modulus is below 2^126, so that doubling cannot overflow.
fn product(a: u128, b: u128, modulus: u128) -> u128 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (2 * product(a, b / 2, modulus) + a * (b % 2)) % modulus,
    }
}
