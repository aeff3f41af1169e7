/// Builds an error of kind [`Invalid`](crate::base::ErrorKind::Invalid) from a format string.
macro_rules! user_error {
    ($($text:tt)*) => { $crate::base::Error::new($crate::base::ErrorKind::Invalid, format!($($text)*)) };
}

/// Builds an error of kind [`Parse`](crate::base::ErrorKind::Parse) from a format string.
macro_rules! parse_error {
    ($($text:tt)*) => { $crate::base::Error::new($crate::base::ErrorKind::Parse, format!($($text)*)) };
}

/// Builds an error of kind [`Encode`](crate::base::ErrorKind::Encode) from a format string.
macro_rules! encode_error {
    ($($text:tt)*) => { $crate::base::Error::new($crate::base::ErrorKind::Encode, format!($($text)*)) };
}

/// Builds an error of kind [`Limit`](crate::base::ErrorKind::Limit) from a format string.
macro_rules! limit_error {
    ($($text:tt)*) => { $crate::base::Error::new($crate::base::ErrorKind::Limit, format!($($text)*)) };
}

/// Builds an error from a [`Conflict`](crate::base::Conflict) variant and a format string.
macro_rules! conflict_error {
    ($conflict:ident, $($text:tt)*) => {
        $crate::base::Error::new(
            $crate::base::ErrorKind::Conflict($crate::base::Conflict::$conflict),
            format!($($text)*),
        )
    };
}

/// Returns early if `$condition` is false, with `$error` or with a `user_error!` built from a format string.
macro_rules! ensure {
    ($condition:expr, $format:literal $($arguments:tt)*) => {
        ensure!($condition, user_error!($format $($arguments)*))
    };
    ($condition:expr, $error:expr $(,)?) => {{
        let is_satisfied: bool = $condition;
        if !is_satisfied {
            return Err($error);
        }
    }};
}

/// Implements `Serialize`, `Deserialize` and `JsonSchema` for a type stored as a string: `$show` formats it and its
/// `FromStr` parses it.
macro_rules! impl_string_serde {
    ($type:ty, $description:literal, |$value:ident| $show:expr) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                serializer.collect_str(&$show)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Text;
                impl serde::de::Visitor<'_> for Text {
                    type Value = $type;
                    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        f.write_str($description)
                    }
                    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<$type, E> {
                        text.parse().map_err(E::custom)
                    }
                }
                deserializer.deserialize_str(Text)
            }
        }

        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }
            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "description": $description })
            }
        }
    };
}
