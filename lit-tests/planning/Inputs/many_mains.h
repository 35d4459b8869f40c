// Gives each `main` a name of its own, so that several programs compile as one file and cost one build.
#define JOIN(a, b) a##b
#define NUMBERED(number) JOIN(main_, number)
#define main NUMBERED(__COUNTER__)
