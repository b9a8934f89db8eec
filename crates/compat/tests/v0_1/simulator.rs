//! The public items of `rostf-simulator` in release 0.1.

const _: () = {
    fn check_fixed_value(block: &rostf_template::schema::Block, fixed: &rostf_engine::simulation::FixedValue) -> Result<(), String> { rostf_simulator::check_fixed_value(block, fixed) }
};

const _: () = {
    fn serve(script: rostf_engine::simulation::Script) -> std::io::Result<()> { rostf_simulator::serve(script) }
};

const _: () = {
    fn suggest_parameter(region: &str, name: &str, number: usize) -> String { rostf_simulator::suggest_parameter(region, name, number) }
};
