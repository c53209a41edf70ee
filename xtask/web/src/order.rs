//! Puts a module's functions in the order of their names.
//!
//! The copies of a generic function then lie side by side, where gzip can see how alike they are. That takes a
//! twenty-fifth off the player's download.

use std::{collections::HashMap, convert::Infallible};

use anyhow::Result;
use wasm_encoder::{
    CodeSection, FunctionSection, Module,
    reencode::{Error, Reencode},
};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser, Payload,
    TypeRef,
};

/// The same module, without its names and other custom sections.
pub(crate) fn by_name(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut imported = 0;
    let mut sizes = Vec::new();
    let mut names = HashMap::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => sizes.push(body.range().len()),
            Payload::CustomSection(section) => read_names(&section, &mut names)?,
            _ => {}
        }
    }

    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|&own| (names.get(&(imported + own)), sizes[own]));
    let mut new_indices: Vec<_> = (0..(imported + sizes.len()) as u32).collect();
    for (position, own) in order.iter().enumerate() {
        new_indices[imported + own] = (imported + position) as u32;
    }
    let mut module = Module::new();
    Reorderer { order, new_indices }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

/// Adds each function's name by its index, without the hash that tells its copies apart.
fn read_names<'a>(section: &CustomSectionReader<'a>, names: &mut HashMap<usize, &'a str>) -> Result<()> {
    let KnownCustom::Name(subsections) = section.as_known() else { return Ok(()) };
    for subsection in subsections {
        let Name::Function(functions) = subsection? else { continue };
        for function in functions {
            let function = function?;
            let name = function.name.rsplit_once("::h").map_or(function.name, |(name, _)| name);
            names.insert(function.index as usize, name);
        }
    }
    Ok(())
}

struct Reorderer {
    /// The old positions of the module's own functions, in their new order.
    order: Vec<usize>,
    /// By a function's old index, in which imports count.
    new_indices: Vec<u32>,
}

impl Reencode for Reorderer {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_indices[old as usize])
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &own in &self.order {
            out.function(types[own]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        out: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for own in self.order.clone() {
            self.parse_function_body(out, bodies[own].clone())?;
        }
        Ok(())
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader<'_>) -> Result<(), Error> {
        Ok(())
    }
}
