# Completion for countersign(1). What follows this function is generated from the program's own definitions.

function __countersign_is_at
    set --local path countersign
    set --local is_value false
    for word in (commandline --tokenize --current-process --cut-at-cursor)[2..]
        if $is_value
            set is_value false
        else if contains -- "$path $word" $__countersign_valued
            set is_value true
        else if contains -- "$path $word" $__countersign_commands
            set path "$path $word"
        end
    end
    test "$path" = "$argv"
end

complete -c countersign --no-files
