//! Everyday words for kinds of place, and their OpenStreetMap tags.

const CATEGORIES: &[(&str, &str)] = &[
    ("amenity:cafe", "coffee, cafe, café, coffee shop, espresso, tea, breakfast, brunch"),
    ("amenity:restaurant", "restaurant, food, dinner, lunch, eat, dining, pizza, sushi"),
    ("amenity:fast_food", "fast food, burger, kebab, takeaway"),
    ("amenity:bar amenity:pub", "bar, pub, beer, drink, cocktail"),
    ("amenity:ice_cream", "ice cream, gelato"),
    ("amenity:pharmacy", "pharmacy, chemist, drugstore"),
    ("amenity:hospital", "hospital, emergency room"),
    ("amenity:doctors amenity:clinic", "doctor, clinic"),
    ("amenity:dentist", "dentist"),
    ("amenity:veterinary", "vet, veterinarian"),
    ("amenity:atm", "atm, cash machine, cash"),
    ("amenity:bank", "bank"),
    ("amenity:fuel", "gas station, petrol station, gas, petrol, fuel"),
    ("amenity:charging_station", "charging station, ev charger, charger"),
    ("amenity:parking", "parking, car park"),
    ("amenity:toilets", "toilet, restroom, bathroom"),
    ("amenity:library", "library"),
    ("amenity:cinema", "cinema, movie theater, movie"),
    ("amenity:theatre", "theatre, theater"),
    ("amenity:post_office", "post office"),
    ("amenity:police", "police, police station"),
    ("amenity:school", "school"),
    ("amenity:place_of_worship", "church, mosque, synagogue, temple"),
    ("shop:bakery", "bakery, bread"),
    ("shop:supermarket", "supermarket, grocery, grocery store"),
    ("shop:books", "bookshop, bookstore, book shop, book store"),
    ("shop:hairdresser", "hairdresser, barber, hair salon"),
    ("shop:bicycle", "bike shop, bicycle shop"),
    ("shop:hardware shop:doityourself", "hardware store"),
    ("shop:laundry", "laundry, laundromat"),
    ("shop:florist", "florist, flower"),
    ("shop:mall", "mall, shopping centre, shopping center"),
    ("tourism:hotel tourism:hostel", "hotel, hostel, stay"),
    ("tourism:museum tourism:gallery", "museum, gallery"),
    ("tourism:attraction", "attraction, sight, thing to do"),
    ("leisure:park", "park"),
    ("leisure:playground", "playground"),
    ("leisure:fitness_centre", "gym, fitness"),
    ("leisure:swimming_pool leisure:water_park", "swimming pool, pool"),
    ("natural:beach", "beach"),
    ("railway:station", "train station, railway station, metro, subway"),
    ("highway:bus_stop", "bus stop"),
    ("aeroway:aerodrome", "airport"),
];

const FILLER: &[&str] = &[
    "a", "an", "the", "some", "good", "best", "nice", "cheap", "nearest", "closest", "place",
    "spot", "to", "for",
];

pub(super) struct Category {
    /// `key:value`, separated by spaces.
    pub(super) tags: &'static str,
    /// The query says nothing but this.
    pub(super) is_whole_query: bool,
}

/// The category with the longest phrase in the query, so that "car park" is not a park.
pub(super) fn find(query: &str) -> Option<Category> {
    let asked = words(query);
    let phrases = CATEGORIES
        .iter()
        .flat_map(|(tags, phrases)| phrases.split(", ").map(move |phrase| (*tags, words(phrase))));
    let (tags, phrase) = phrases
        .filter(|(_, phrase)| asked.windows(phrase.len()).any(|window| window == phrase))
        .max_by_key(|(_, phrase)| phrase.len())?;
    Some(Category { tags, is_whole_query: phrase.len() == asked.len() })
}

/// Whether a query is a kind of place, with at most two words before it: "dentist", "cheap thai food".
pub fn names_a_kind_of_place(query: &str) -> bool {
    let asked = words(query);
    let mut phrases = CATEGORIES
        .iter()
        .flat_map(|(_, phrases)| phrases.split(", "))
        .chain(["shop", "store", "station"])
        .map(words);
    phrases.any(|phrase| asked.ends_with(&phrase) && asked.len() <= phrase.len() + 2)
}

/// Lower-case and singular, without filler.
fn words(text: &str) -> Vec<String> {
    let singular = |word: &str| match word.strip_suffix("ies") {
        Some(stem) if word != "movies" => format!("{stem}y"),
        _ => word.strip_suffix("ches").map_or_else(
            || word.strip_suffix('s').unwrap_or(word).to_owned(),
            |stem| format!("{stem}ch"),
        ),
    };
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .map(singular)
        .filter(|word| !word.is_empty() && !FILLER.contains(&word.as_str()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_category_in_everyday_words() {
        for (query, expected) in [
            ("Good coffee shops", Some(("amenity:cafe", true))),
            ("pharmacies", Some(("amenity:pharmacy", true))),
            ("a car park", Some(("amenity:parking", true))),
            ("places to eat", Some(("amenity:restaurant", true))),
            ("thai restaurants", Some(("amenity:restaurant", false))),
            ("Barbican", None),
        ] {
            assert_eq!(
                find(query).map(|category| (category.tags, category.is_whole_query)),
                expected,
                "{query}"
            );
        }
    }
}
