/* Usage: yaml_events < FILE. A bare libyaml event loop: the least that loading YAML can cost. */
#include <stdbool.h>
#include <yaml.h>

int main(void)
{
    yaml_parser_t parser;
    yaml_event_t event;
    bool ended = false;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_file(&parser, stdin);
    while (!ended && yaml_parser_parse(&parser, &event)) {
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return !ended;
}
