//! Evaluates expressions to their secret parts.

use rostf_syntax::hcl::{Block, Call, Expr, ExprKind, ForClause, ObjectKey, Step, TemplatePart};

use super::places::{Kind, Place, SecretPlaces};
use super::tree::{Secrecy, SecrecyTree};
use crate::base::secret_attribute::has_secret_suffix;
use crate::module::{Module, ModuleSource, Repetition, Resource, ResourceMode, key_of, string_of};

/// The names that the expressions of one module call can refer to.
pub(super) struct Scope<'a> {
    places: &'a SecretPlaces,
    module: &'a Module,
    /// The address of the call with a dot at its end, or nothing for the root module.
    prefix: &'a str,
    /// `each`, and the variables of the enclosing `for` expressions and `dynamic` blocks.
    bound: Vec<(&'a str, SecrecyTree)>,
    /// Every place that was read.
    pub(super) read: Vec<Place>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(places: &'a SecretPlaces, module: &'a Module, prefix: &'a str) -> Self {
        Self {
            places,
            module,
            prefix,
            bound: Vec::new(),
            read: Vec::new(),
        }
    }

    /// The place called `name` in this module.
    pub(super) fn place(&self, kind: Kind, name: &str) -> Place {
        (kind, format!("{}{name}", self.prefix))
    }

    pub(super) fn read(&mut self, kind: Kind, name: &str) -> SecrecyTree {
        let place = self.place(kind, name);
        let parts = self.places.get(kind, &place.1);
        self.read.push(place);
        parts
    }

    /// Runs `inside` with `iterator` bound to the key and the value of the `for_each` of `block`.
    /// Also returns the secrecy of the keys.
    pub(super) fn for_each<T>(
        &mut self,
        block: &'a Block,
        iterator: &'a str,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Secrecy, T) {
        let collection = self.argument(block, "for_each");
        let keys = collection.keys();
        let entry = [("key", keys.into()), ("value", collection.element())];
        let entry = entry.map(|(name, parts)| (name.to_owned(), parts));
        let names = [(iterator, entry.into_iter().collect())];
        (keys, self.with(names, inside))
    }

    pub(super) fn argument(&mut self, block: &'a Block, name: &str) -> SecrecyTree {
        let argument = block.body.attribute(name);
        (argument.map(|argument| self.evaluate(&argument.value))).unwrap_or_default()
    }

    pub(super) fn evaluate(&mut self, expression: &'a Expr) -> SecrecyTree {
        let parts = match &expression.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) => SecrecyTree::default(),
            ExprKind::Parentheses(inner) => self.evaluate(inner),
            ExprKind::Variable(root) => self.reference(root, &[]),
            ExprKind::Traversal(base, steps) => match &base.kind {
                ExprKind::Variable(root) => self.reference(root, steps),
                _ => {
                    let base = self.evaluate(base);
                    self.traverse(base, steps)
                }
            },
            ExprKind::Template(template) => match &template.parts[..] {
                [TemplatePart::Interpolation(only, _)] => self.evaluate(only),
                parts => self.template(parts).into(),
            },
            ExprKind::Tuple(items) => (items.iter().enumerate())
                .map(|(index, item)| (index.to_string(), self.evaluate(item)))
                .collect(),
            ExprKind::Object(items) => {
                let mut object = SecrecyTree::default();
                for item in items {
                    let value = self.evaluate(&item.value);
                    match (key_of(item), &item.key) {
                        (Some(key), _) => object.add_member(key, &value),
                        (None, ObjectKey::Expression(key)) => {
                            let keys = self.evaluate(key).highest();
                            object.add(&SecrecyTree::map_of(keys, value));
                        }
                        (None, ObjectKey::Name(_)) => {}
                    }
                }
                object
            }
            ExprKind::Conditional(choice) => {
                (self.evaluate(&choice.then)).or(&self.evaluate(&choice.otherwise))
            }
            ExprKind::For(each) => self.iterate(&each.clause, |scope| {
                let value = scope.evaluate(&each.value);
                let Some(key) = &each.key else {
                    return SecrecyTree::list_of(value);
                };
                let value = match each.groups {
                    true => SecrecyTree::list_of(value),
                    false => value,
                };
                SecrecyTree::map_of(scope.evaluate(key).highest(), value)
            }),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Unary(..) | ExprKind::Operation(..) => {
                let mut highest = Secrecy::Plain;
                expression.for_each_child(&mut |operand| {
                    highest = highest.max(self.evaluate(operand).highest());
                });
                highest.transformed().into()
            }
        };
        parts.bounded()
    }

    fn with<T>(
        &mut self,
        names: impl IntoIterator<Item = (&'a str, SecrecyTree)>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.bound.len();
        self.bound.extend(names);
        let result = inside(self);
        self.bound.truncate(outer);
        result
    }

    fn iterate<T>(&mut self, clause: &'a ForClause, inside: impl FnOnce(&mut Self) -> T) -> T {
        let collection = self.evaluate(&clause.collection);
        let key = (clause.key.as_deref()).map(|name| (name, collection.keys().into()));
        let value = (clause.value.as_str(), collection.element());
        self.with(key.into_iter().chain([value]), inside)
    }

    fn template(&mut self, parts: &'a [TemplatePart]) -> Secrecy {
        let secrecies = parts.iter().map(|part| match part {
            TemplatePart::Literal(_) => Secrecy::Plain,
            TemplatePart::Interpolation(value, _) => self.evaluate(value).highest().interpolated(),
            TemplatePart::If(choice) => {
                (self.template(&choice.then)).max(self.template(&choice.otherwise))
            }
            TemplatePart::For(each) => {
                self.iterate(&each.clause, |scope| scope.template(&each.body))
            }
        });
        secrecies.max().unwrap_or_default()
    }

    fn call(&mut self, call: &'a Call) -> SecrecyTree {
        let mut arguments: Vec<_> = call.arguments.iter().map(|it| self.evaluate(it)).collect();
        if let Some(last) = arguments.last_mut().filter(|_| call.expands_last) {
            *last = last.element();
        }
        let any = arguments
            .iter()
            .fold(SecrecyTree::default(), SecrecyTree::or);
        let is_builtin = call.namespace.iter().all(|name| name.as_str() == "core");
        // The functions in these arms only select or rearrange the parts of their arguments.
        match (
            if is_builtin { call.name.as_str() } else { "" },
            &arguments[..],
        ) {
            ("length" | "can", _) => SecrecyTree::default(),
            ("coalesce" | "coalescelist" | "merge" | "tomap" | "tostring" | "try", _) => any,
            ("compact" | "concat" | "distinct" | "reverse" | "sort" | "tolist" | "values", _) => {
                SecrecyTree::list_of(any.element())
            }
            ("setintersection" | "setsubtract" | "setunion" | "toset", _) => {
                SecrecyTree::list_of(any.element()).with_sets()
            }
            ("slice", [list, _, _]) => SecrecyTree::list_of(list.element()),
            ("flatten", _) => {
                let mut item = any;
                while let inner = item.clone().item_or_self()
                    && inner != item
                {
                    item = inner;
                }
                SecrecyTree::list_of(item)
            }
            ("keys", _) => SecrecyTree::list_of(any.keys().into()),
            ("zipmap", [keys, values]) => SecrecyTree::map_of(keys.highest(), values.element()),
            ("one", _) => any.element(),
            ("element", [list, index]) => select(list, None, index),
            ("lookup", [map, key, default @ ..]) => {
                let found = select(map, string_of(&call.arguments[1]), key);
                default.iter().fold(found, SecrecyTree::or)
            }
            ("sensitive", _) => Secrecy::Derived.into(),
            // The author says that the result may be shown. A secret itself is still hidden in it.
            ("nonsensitive", _) => any
                .map(|secrecy| match secrecy {
                    Secrecy::Derived => Secrecy::Possible,
                    other => other,
                })
                .or(&Secrecy::Possible.into()),
            _ => any.highest().transformed().into(),
        }
    }

    fn reference(&mut self, root: &str, steps: &'a [Step]) -> SecrecyTree {
        if let Some((_, parts)) = self.bound.iter().rfind(|(name, _)| *name == root) {
            return self.traverse(parts.clone(), steps);
        }
        use Step::Attribute as Name;
        let (parts, rest) = match (root, steps) {
            ("var" | "local", [Name(name), rest @ ..]) => {
                (self.read(Kind::Named, &format!("{root}.{name}")), rest)
            }
            ("module", [Name(name), rest @ ..]) => (self.module_call(name, rest), rest),
            ("data", [Name(kind), Name(name), rest @ ..]) => {
                (self.resource(ResourceMode::Data, kind, name, rest), rest)
            }
            ("resource", [Name(kind), Name(name), rest @ ..]) => {
                (self.resource(ResourceMode::Managed, kind, name, rest), rest)
            }
            (kind, [Name(name), rest @ ..]) => {
                (self.resource(ResourceMode::Managed, kind, name, rest), rest)
            }
            _ => return SecrecyTree::default(),
        };
        self.traverse(parts, rest)
    }

    fn module_call(&mut self, name: &str, rest: &[Step]) -> SecrecyTree {
        let Some(call) = self.module.calls.get(name) else {
            return SecrecyTree::default();
        };
        let address = format!("module.{name}");
        let mut outputs = self.read(Kind::Named, &address);
        if !matches!(call.source, ModuleSource::Local { .. }) {
            outputs.add(&named_like_secret(rest, |_| false));
        }
        self.instances(&address, call.repetition, outputs)
    }

    fn resource(
        &mut self,
        mode: ResourceMode,
        kind: &str,
        name: &str,
        rest: &[Step],
    ) -> SecrecyTree {
        let of_type = self.module.resources.get(&(mode, kind.to_owned()));
        let Some(resource) = of_type.and_then(|resources| resources.get(name)) else {
            return SecrecyTree::default();
        };
        let address = local_address(resource);
        let is_argument = |name: &str| resource.block.body.attribute(name).is_some();
        let attributes =
            (self.read(Kind::Attributes, &address)).or(&named_like_secret(rest, is_argument));
        self.instances(&address, Repetition::of(&resource.block), attributes)
    }

    /// The value of a block or a module call whose every instance is `one`.
    fn instances(
        &mut self,
        address: &str,
        repetition: Repetition,
        one: SecrecyTree,
    ) -> SecrecyTree {
        match repetition {
            Repetition::Once => one,
            Repetition::Count => SecrecyTree::list_of(one),
            Repetition::ForEach => {
                SecrecyTree::map_of(self.read(Kind::Keys, address).highest(), one)
            }
        }
    }

    fn traverse(&mut self, mut parts: SecrecyTree, steps: &'a [Step]) -> SecrecyTree {
        let (mut full_splats, mut is_in_attribute_splat) = (0, false);
        for step in steps {
            // `.*` applies only to the `.name` and `.0` steps that directly follow it.
            if is_in_attribute_splat && !matches!(step, Step::Attribute(_) | Step::LegacyIndex(_)) {
                (parts, is_in_attribute_splat) = (SecrecyTree::list_of(parts), false);
            }
            parts = match step {
                Step::Attribute(name) => parts.member(name),
                Step::LegacyIndex(index) => parts.member(index),
                Step::Index(key) => select(&parts, string_of(key), &self.evaluate(key)),
                Step::AttributeSplat(_) => {
                    is_in_attribute_splat = true;
                    parts.item_or_self()
                }
                Step::FullSplat(_) => {
                    full_splats += 1;
                    parts.item_or_self()
                }
            };
        }
        (0..full_splats + usize::from(is_in_attribute_splat))
            .fold(parts, |item, _| SecrecyTree::list_of(item).bounded())
    }
}

/// The address of a resource or a data source inside its module.
pub(super) fn local_address(resource: &Resource) -> String {
    let Resource {
        type_name, name, ..
    } = resource;
    match resource.mode {
        ResourceMode::Managed => format!("{type_name}.{name}"),
        ResourceMode::Data => format!("data.{type_name}.{name}"),
    }
}

/// The member of `collection` at `key`. `constant` is the key's value, if the template states it.
fn select(collection: &SecrecyTree, constant: Option<String>, key: &SecrecyTree) -> SecrecyTree {
    match constant {
        Some(key) => collection.member(&key),
        // A lookup in a table with known keys translates the secret key.
        None if collection.keys() == Secrecy::Plain => {
            collection.element().or(&key.highest().transformed().into())
        }
        None => collection.element(),
    }
}

/// An object in which the attribute that `steps` read is secret, if its name suggests that.
fn named_like_secret(steps: &[Step], is_argument: impl Fn(&str) -> bool) -> SecrecyTree {
    let attribute = steps.iter().find_map(|step| match step {
        Step::Attribute(name) => Some(name),
        _ => None,
    });
    (attribute.into_iter())
        .filter(|name| has_secret_suffix(name) && !is_argument(name))
        .map(|name| (name.to_string(), Secrecy::Derived.into()))
        .collect()
}
